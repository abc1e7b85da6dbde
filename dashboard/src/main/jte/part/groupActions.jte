@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param String queue
@param String error
@param java.time.Instant now
!{gg.jte.Content group = @`
  <pre>${error}</pre>
  <input type="hidden" name="error" value="${error}">
  <input type="hidden" name="seen" value="${now.toString()}">
`;}
<div class="actions">
  @template.part.confirm(id = Format.id("redrive\n" + queue + "\n" + error), action = "/redrive", verb = "Redrive",
      queue = queue, question = @`
    <h2>Redrive this group?</h2>
    <p>Every dead letter of <b>${queue}</b> with this error becomes ready, with a full set of attempts.</p>
    ${group}
  `)
  @template.part.confirm(id = Format.id("discard\n" + queue + "\n" + error), action = "/discard", verb = "Discard",
      queue = queue, harmful = true, question = @`
    <h2>Discard this group?</h2>
    <p>Every dead letter of <b>${queue}</b> with this error is removed for good.</p>
    ${group}
  `)
</div>
