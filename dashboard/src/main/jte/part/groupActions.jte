@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Search search
@param Matches matches
@param java.time.Instant now
!{String queue = search.queue();}
!{gg.jte.Content which = @`
  @if(search.error() != null)
    <small>With the error</small><pre>${search.error()}</pre>
    <input type="hidden" name="error" value="${search.error()}">
  @endif
  @if(search.text() != null)
    <small>With this in their body or errors</small><pre>${search.text()}</pre>
    <input type="hidden" name="for" value="${search.text()}">
  @endif
  @if(search.key() != null)
    <small>With the key</small><pre>${search.key()}</pre>
    <input type="hidden" name="key" value="${search.key()}">
  @endif
  @if(!matches.exact())<p>Not all have been counted. This covers every one that matches.</p>@endif
  <input type="hidden" name="seen" value="${now.toString()}">
`;}
<div class="actions">
  @template.part.confirm(id = Format.id("redrive\n" + queue + "\n" + search.error()), action = "/redrive", verb = "Redrive",
      queue = queue, question = @`
    <h2>Redrive ${Format.deadLetters(matches)}?</h2>
    <p>Each becomes ready in <b>${queue}</b>, with a full set of attempts.</p>
    ${which}
  `)
  @template.part.confirm(id = Format.id("discard\n" + queue + "\n" + search.error()), action = "/discard", verb = "Discard",
      queue = queue, harmful = true, question = @`
    <h2>Discard ${Format.deadLetters(matches)}?</h2>
    <p>Each is removed from <b>${queue}</b> for good.</p>
    ${which}
  `)
</div>
