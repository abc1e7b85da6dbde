@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Frame frame
@param Queue queue
@param java.util.List<Setting> settings
@param java.util.Map<String, String> edited = java.util.Collections.emptyMap()
@param String refusal = ""
@template.part.layout(frame = frame, title = "Settings of " + queue.name(), section = "Queues", live = false, content = @`
  @template.part.queueHead(frame = frame, queue = queue, tab = "Settings")
  @if(!refusal.isEmpty())<p class="banner bad" role="alert">Nothing was saved: ${refusal}</p>@endif
  <form class="settings" method="post" action="/settings">
    <input type="hidden" name="queue" value="${queue.name()}">
    <div class="card">
      @for(Setting setting : settings)
        <label>
          <span><code>${setting.name()}</code> <small>${setting.meaning()}</small></span>
          <input name="${setting.name()}" value="${edited.getOrDefault(setting.name(), setting.value())}"
                 placeholder="${setting.ifEmpty()}" required="${setting.ifEmpty().isEmpty()}" autocomplete="off"
                 readonly="${frame.readOnly()}">
        </label>
        <input type="hidden" name="was_${setting.name()}" value="${setting.value()}">
      @endfor
    </div>
    @if(!frame.readOnly())
      <div class="toolbar">
        <p class="note">A setting that an application names in its code is written again at its next start.</p>
        <button class="primary">Save</button>
      </div>
    @endif
  </form>
`)
