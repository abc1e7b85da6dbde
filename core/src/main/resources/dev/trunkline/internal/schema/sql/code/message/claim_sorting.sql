-- What a claim does when it has picked more than plain messages: packs, keys, leases that ran out, expired messages,
-- or too many bytes. It ends with locked rows that can be leased as they are.

-- Retires or parks the picked rows that may not be delivered, and returns the others. One whose key is busy is passed.
create or replace function trunkline._screen_rows(q trunkline._queue, picked tid[], moment timestamptz,
                                                  out deliverable tid[], out died int) language plpgsql as $$
declare
  screened tid[] := array(select m.ctid from trunkline._message m
                           where m.ctid = any (picked) and (m.id > 0 and trunkline._needs_screening(m, moment)) is true);
  free tid[] := trunkline._with_free_keys(q.id, screened);
  packs tid[] := array(select m.ctid from trunkline._message m
                        where m.ctid = any (picked) and (m.id < 0 and trunkline._must_retire(m, q, moment)) is true);
  members tid[] := array(select unnest((trunkline._take_members(p, '{(,)}', 1024, true, 1)).places) from unnest(packs) p);
begin
  died := trunkline._retire_rows(q, free || members, moment);
  perform trunkline._park(q, free, moment);
  deliverable := array(select p from unnest(picked) p join trunkline._message m on m.ctid = p
                        where p <> all (packs)
                          and (p not in (select unnest(screened)) or p in (select unnest(free))));
end $$;

-- The first messages of the picked rows that fit into the count and the bytes, in rows of their own.
-- Taking a pack in many small claims costs more than unpacking it. That holds all of it until the commit, so only the
-- library's claims may, which commit at once.
create or replace function trunkline._take_fitting(
  picked tid[], max_messages int, max_bytes bigint, at_least_one boolean, may_unpack boolean,
  out places tid[], out messages int, out bytes bigint, out has_packs boolean, out is_too_large boolean)
language plpgsql as $$
declare
  m record;
  taken record;
  unpacked tid[];
  count int;
begin
  messages := 0;
  bytes := 0;
  for m in select p as place, x.id, x.members, x.bytes, x.bodies is not null as is_old_pack
             from unnest(picked) p join trunkline._message x on x.ctid = p loop
    exit when messages >= max_messages;
    is_too_large := bytes + m.bytes > max_bytes and (messages > 0 or not at_least_one);
    exit when is_too_large;
    if m.is_old_pack or m.id < 0 and may_unpack then
      unpacked := case when m.is_old_pack then trunkline._unpack(m.place)
                       else (trunkline._take_members(m.place, '{(,)}', 1024, true, 1025)).places end;
      count := least(coalesce(cardinality(unpacked), 0), max_messages - messages);
      places := places || unpacked[:count];
    elsif m.id < 0 then
      taken := trunkline._take_members(m.place, '{(,)}', max_messages - messages, true, trunkline._smallest_pack());
      count := trunkline._id_count(taken.ids);
      places := places || taken.places;
      has_packs := has_packs or count >= trunkline._smallest_pack();
    else
      count := 1;
      places := array_append(places, m.place);
    end if;
    messages := messages + count;
    bytes := bytes + m.bytes::bigint * count / m.members;
  end loop;
end $$;

-- For one claim's own use: a floor just after the last of these rows that is still there.
create or replace function trunkline._floor_past(f trunkline._floor, places tid[]) returns trunkline._floor
language plpgsql as $$
declare
  last record;
begin
  for n in reverse cardinality(places)..1 loop
    select m.lane, m.visible_at, m.id into last from trunkline._message m where m.ctid = places[n];
    continue when not found;
    f.visible_at := array_fill('infinity'::timestamptz, array[last.lane::int]) || last.visible_at
                 || f.visible_at[last.lane + 2:];
    f.id[last.lane + 1] := last.id + 1;
    exit;
  end loop;
  return f;
end $$;

-- Picks on until it has what is allowed. Returns the rows, and how many messages it took or set aside.
--
-- A message that crashes its worker takes its neighbours with it. So with isolate_crashes a claim takes fewer messages
-- the more attempts a lapsed one has had, and takes it alone for its last. A worker that is running such a one passes
-- skip_last_attempts, and gets no other.
create or replace function trunkline._sort_out(
  q trunkline._queue, f trunkline._floor, pick trunkline._pick, moment timestamptz, skipped_attempt int, wanted int,
  allowed int, isolate_crashes boolean, bytes_left bigint, may_unpack boolean,
  out places tid[], out handled int, out has_packs boolean, out stopped_early boolean, out died int) language plpgsql as $$
declare
  asked int := allowed;
  taken int := 0;
  set_aside int := 0;
  deliverable tid[];
  screened record;
  fitting record;
begin
  died := 0;
  while pick.places is not null loop
    deliverable := pick.places;
    if pick.needs_screening then
      f := trunkline._floor_past(f, pick.places);
      screened := trunkline._screen_rows(q, pick.places, moment);
      deliverable := screened.deliverable;
      died := died + screened.died;
      set_aside := set_aside + cardinality(pick.places) - cardinality(deliverable);
      if isolate_crashes and pick.lapsed_attempt is not null then
        allowed := case when pick.lapsed_attempt >= q.max_attempts - 1 then 1
                        else least(allowed, greatest(1, wanted >> least(pick.lapsed_attempt, 30))) end;
      end if;
    end if;
    fitting := trunkline._take_fitting(deliverable, allowed - taken, bytes_left, taken = 0, may_unpack);
    places := places || fitting.places;
    has_packs := has_packs or fitting.has_packs;
    taken := taken + fitting.messages;
    bytes_left := bytes_left - fitting.bytes;
    stopped_early := fitting.is_too_large or set_aside >= 1000 or died >= 3000 or isolate_crashes and allowed < wanted
                     and pick.lapsed_attempt is not null;
    exit when taken >= allowed or pick.weight < asked or stopped_early;

    if pick.needs_screening is not true then
      f := trunkline._floor_past(f, pick.places);
    end if;
    -- A row with a key may or may not be deliverable, so of those it asks for as many as should do, going by the last.
    asked := case when set_aside = 0 then allowed - taken
                  else least(ceil((allowed - taken)::float8 * cardinality(pick.places) / greatest(fitting.messages, 0.25)),
                             asked * 8::bigint, greatest(allowed - taken, 1000)) end;
    asked := greatest(asked, allowed - taken);
    select * into pick from trunkline._pick_due(q, f, moment, skipped_attempt, asked,
                                                ceil(asked::float8 / (allowed - taken))::int, coalesce(places, '{}'));
  end loop;
  handled := taken + set_aside;
end $$;
