@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param String name
@param java.time.Instant time
@param java.time.Instant now
@if(time != null)
  <dt>${name}</dt>
  <dd>${Format.relative(time, now)} <small>${Format.utc(time)}</small></dd>
@endif
