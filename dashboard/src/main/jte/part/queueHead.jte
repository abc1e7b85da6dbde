@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Frame frame
@param Queue queue
@param String tab
<div class="heading">
  <h1><a class="crumb" href="/">Queues</a> <bdi>${queue.name()}</bdi></h1>
  @if(queue.paused())<span class="badge warning">Paused</span>@endif
  @if(!frame.readOnly())
    <form id="pausing" class="actions" method="post" action="${queue.paused() ? "/resume" : "/pause"}">
      <input type="hidden" name="queue" value="${queue.name()}">
      <button>${queue.paused() ? "Resume" : "Pause"}</button>
    </form>
  @endif
</div>
<nav id="queue-tabs" class="tabs underlined" aria-label="This queue">
  @template.part.tab(href = Link.queue(queue.name()), text = "Charts", current = tab)
  @template.part.tab(href = Link.messages(queue.name(), State.READY), text = "Messages", current = tab)
  @template.part.tab(href = Link.dead(queue.name()), text = "Dead letters", current = tab)
  @template.part.tab(href = Link.messages(queue.name(), State.ARCHIVED), text = "Archive", current = tab)
  @template.part.tab(href = Link.settings(queue.name()), text = "Settings", current = tab)
</nav>
