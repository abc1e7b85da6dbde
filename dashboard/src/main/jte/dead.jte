@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Frame frame
@param Queue queue
@param java.util.List<DeadGroups> all
@param java.time.Instant now
@template.part.layout(frame = frame, title = "Dead letters of " + queue.name(), section = "Queues", content = @`
  @template.part.queueHead(frame = frame, queue = queue.name(), paused = queue.paused(), tab = "Dead letters")
  @for(DeadGroups dead : all)
    @template.part.deadGroups(frame = frame, dead = dead, now = now)
  @else
    @template.part.noDead()
  @endfor
`)
