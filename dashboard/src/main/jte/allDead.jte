@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Frame frame
@param java.util.List<DeadGroups> all
@param java.time.Instant now
@template.part.layout(frame = frame, title = "Dead letters", section = "Dead letters", content = @`
  <div class="heading"><h1>Dead letters</h1></div>
  @for(DeadGroups dead : all)
    <section id="${Format.id(dead.queue().name())}">
      <h2>
        <a href="${Link.dead(dead.queue().name())}">${dead.queue().name()}</a>
        <small>${Format.count(dead.queue().count(State.DEAD))}</small>
      </h2>
      @template.part.deadGroups(frame = frame, dead = dead, now = now)
    </section>
  @else
    @template.part.noDead()
  @endfor
  @if(all.size() == DeadGroups.MOST_QUEUES)
    <p class="note">These are the first ${all.size()} queues. <a href="/?sort=dead">List all by their dead letters</a></p>
  @endif
`)
