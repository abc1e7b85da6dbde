@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Frame frame
@param String title
@param String detail
@param Boolean retries
@template.part.layout(frame = frame, title = title, section = "", live = false, reloads = retries, content = @`
  <div class="card empty">
    <h1>${title}</h1>
    <p>${detail}</p>
    @if(retries)<p>This page tries again every few seconds.</p>@endif
    <p><a href="/">All queues</a></p>
  </div>
`)
