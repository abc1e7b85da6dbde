@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Queue queue
@param Search search
@if(search.after() != null)
  @template.part.empty(title = "No more messages", help = @`The list ends here.`)
@elseif(search.isFiltered())
  @template.part.empty(title = "Nothing matches", help = @`
    A key must match in full. A body matches if its JSON, written as in <code>{"to": "ada"}</code>, contains the text.
    <a href="${Link.messages(queue.name(), search.state())}">Clear the search</a>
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
