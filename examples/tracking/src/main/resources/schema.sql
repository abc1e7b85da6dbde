create table customers (id bigint generated always as identity primary key, name text not null unique);
create table urls      (id bigint generated always as identity primary key, name text not null unique);
create table emails    (id bigint generated always as identity primary key, name text not null unique);

create table visits (
  customer_id bigint not null references customers,
  url_id      bigint not null references urls,
  email_id    bigint not null references emails,
  at          timestamptz not null
);

insert into customers (name) select 'Customer ' || n from generate_series(1, 50) n;
insert into urls (name) select 'https://example.com/' || n from generate_series(1, 500) n;
insert into emails (name) select 'reader' || n || '@example.com' from generate_series(1, 20000) n;
