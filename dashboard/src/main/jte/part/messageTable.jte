@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Search search
@param java.util.List<Listing.Row> rows
@param java.time.Instant now
!{boolean keyed = rows.stream().anyMatch(row -> row.key() != null);}
!{String since = search.spansStates() ? "Time" : switch (search.state()) {
    case READY, DELAYED, WAITING -> "Due";
    case LEASED -> "Started";
    case DEAD -> "Died";
    case ARCHIVED -> "Finished";
};}
<div id="messages" class="card" data-holds-focus>
  <table class="messages">
    <thead>
      <tr>
        <th>Id</th>
        <th>Body</th>
        @if(search.spansStates())<th>State</th>@endif
        @if(keyed)<th>Key</th>@endif
        @if(search.state() == State.LEASED)<th>Holder</th>@endif
        <th class="number">Attempts</th>
        <th>${since}</th>
      </tr>
    </thead>
    <tbody>
      @for(var row : rows)
        <tr id="m${row.id()}">
          <th scope="row"><a href="${Link.message(search.queue(), row.id())}">${row.id()}</a></th>
          <td class="wide clipped">
            @if(row.preview() == null)<small>A large body</small>@else<code>${row.preview()}</code>@endif
            @if(row.error() != null)<code class="error">${row.error()}</code>@endif
          </td>
          @if(search.spansStates())
            <td data-label="State"><span class="dot ${row.state().word()}">${row.state().title()}</span></td>
          @endif
          @if(keyed)
            <td class="name" data-label="Key">
              @if(row.key() != null)<a href="${Link.key(search.queue(), row.key())}">${row.key()}</a>@endif
            </td>
          @endif
          @if(search.state() == State.LEASED)<td class="name" data-label="Holder">${row.holder()}</td>@endif
          <td class="number" data-label="Attempts">${row.attempt()}</td>
          <td data-label="${since}">@template.part.time(time = row.since(), now = now)</td>
        </tr>
      @endfor
    </tbody>
  </table>
</div>
