create table orders (id bigint generated always as identity primary key, customer text not null, cents int not null);
create table warehouse_orders (like orders, primary key (id));
create table reporting_orders (like orders, primary key (id));
create table copied_pages (
  position bigint generated always as identity, backfill bigint, attempt int, first_id bigint, last_id bigint
);

insert into orders (customer, cents) select 'customer ' || n % 977, 100 + n % 9900 from generate_series(1, 100000) n;
