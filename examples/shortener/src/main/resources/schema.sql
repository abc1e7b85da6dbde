create table links (
  code    text primary key,
  url     text not null,
  status  text not null default 'unchecked' check (status in ('unchecked', 'safe', 'disabled')),
  clicks  bigint not null default 0,
  updates bigint not null default 0   -- only to show how few it takes to count the clicks
);

create table reports (
  made_at timestamptz not null default now(),
  code    text not null references links,
  clicks  bigint not null,            -- since the report before
  primary key (code, made_at)
);
