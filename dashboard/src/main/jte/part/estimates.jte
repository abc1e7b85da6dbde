@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param java.util.List<Queue> queues
@if(queues.stream().flatMap(queue -> queue.counts().values().stream()).anyMatch(Count::estimated))
  <p class="note">≈ marks an estimate from a sample, for a count that is too large to make at once.</p>
@endif
