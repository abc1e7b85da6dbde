@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param java.time.Instant time
@param java.time.Instant now
<time datetime="${time.toString()}" title="${Format.utc(time)}">${Format.relative(time, now)}</time>
