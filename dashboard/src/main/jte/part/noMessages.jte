@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Queue queue
@param Search search
@if(search.after() != null)
  @template.part.empty(title = "No more messages", help = @`The list ends here.`)
@elseif(search.isFiltered())
  @template.part.empty(title = search.state() == null ? "Nothing matches, in any state"
      : "No " + (search.spansStates() ? "live" : search.state().word()) + " message matches", help = @`
    @if(search.key() != null)A key must match in full.@endif
    @if(search.text() != null)
      The text is looked for in errors, and in bodies written as <code>{"to": "ada"}</code>.
    @endif
    @if(search.state() == null && !queue.archives())This queue keeps no archive, so what is done cannot be found.@endif
    @if(search.state() != null && (search.key() != null || search.text() != null))
      <a href="${Link.search(search.in(null))}">Search all states</a>
    @else
      <a href="${Link.messages(queue.name(), search.state() == null ? State.READY : search.state())}">Clear the search</a>
    @endif
  `)
@elseif(search.state() == State.ARCHIVED && !queue.archives())
  @template.part.empty(title = "This queue keeps no archive", help = @`
    Give it an <code>archive_for</code> in its <a href="${Link.settings(queue.name())}">settings</a>, and acknowledged
    messages stay that long, to be looked at and replayed.
  `)
@else
  @template.part.empty(title = "No " + search.state().word() + " messages", help = @`
    ${switch (search.state()) {
      case READY -> "A message is ready from when it is due until a worker claims it.";
      case DELAYED -> "A message is delayed if it was sent for later, or waits for a retry.";
      case LEASED -> "A message is leased while a worker runs it.";
      case WAITING -> "A message waits while earlier ones of its key are under way.";
      case DEAD -> "A message is dead once it has run out of attempts, failed for good or expired.";
      case ARCHIVED -> "A message comes here when it is acknowledged.";
    }}
  `)
@endif
