-- Leaves only the queues' settings, subscriptions and schedules.
do $$
begin
  perform trunkline.purge(queue), trunkline.discard_all(queue), trunkline.resume(queue) from trunkline.queues;
  delete from trunkline._once;
  delete from trunkline._unique;
  delete from trunkline._rate;
  delete from trunkline._archive;
end $$
