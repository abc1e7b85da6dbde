@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Frame frame
@param String queue
@param Long id
@template.part.layout(frame = frame, title = "No such message", section = "Queues", live = false, content = @`
  <div class="card empty">
    <h1>There is no message ${id}</h1>
    <p>It is done, cancelled or discarded, or was never sent. Only a queue with an archive keeps what is done.</p>
    <p><a href="${Link.messages(queue, State.READY)}">The messages of ${queue}</a></p>
  </div>
`)
