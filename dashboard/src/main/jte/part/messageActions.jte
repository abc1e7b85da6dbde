@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param String queue
@param Message message
!{State state = message.state();}
!{gg.jte.Content id = @`<input type="hidden" name="id" value="${message.id()}">`;}
<div id="actions" class="actions">
  @if(state == State.DELAYED || !state.isLive())
    <form method="post" action="${state == State.DELAYED ? "/run-now" : state == State.DEAD ? "/redrive" : "/replay"}">
      <input type="hidden" name="queue" value="${queue}">
      ${id}
      <button class="primary">${state == State.DELAYED ? "Run now" : state == State.DEAD ? "Redrive" : "Replay"}</button>
    </form>
  @endif
  @if(state.isLive())
    @template.part.confirm(id = "cancel", action = "/cancel", verb = "Cancel message", queue = queue, harmful = true,
        question = @`
      <h2>Cancel message ${message.id()}?</h2>
      <p>It is removed for good. A Java handler that runs it is interrupted.</p>
      <input type="hidden" name="state" value="${state.word()}">
      ${id}
    `)
  @elseif(state == State.DEAD)
    @template.part.confirm(id = "discard", action = "/discard", verb = "Discard", queue = queue, harmful = true,
        question = @`
      <h2>Discard message ${message.id()}?</h2>
      <p>It is removed for good.</p>
      ${id}
    `)
  @endif
</div>
