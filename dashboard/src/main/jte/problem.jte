@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Frame frame
@param String title
@param String detail
@template.part.layout(frame = frame, title = title, section = "", live = false, content = @`
  <div class="card empty">
    <h1>${title}</h1>
    <p>${detail}</p>
    <p><a href="/">All queues</a></p>
  </div>
`)
