@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Frame frame
@param DeadGroups dead
@param java.time.Instant now
!{String queue = dead.queue().name();}
!{int shown = Math.min(50, dead.groups().size());}
<div class="card">
  <table class="groups">
    <thead>
      <tr>
        <th>Error</th><th class="number">Messages</th><th>Latest</th>
        @if(!frame.readOnly())<th><span class="unseen">Actions</span></th>@endif
      </tr>
    </thead>
    <tbody>
      @for(var group : dead.groups().subList(0, shown))
        !{Search search = new Search(queue, State.DEAD, null, null, group.error(), null, false);}
        <tr id="${Format.id(queue + "\n" + group.error())}">
          <td class="wide"><a class="code" href="${Link.search(search)}">${group.error()}</a></td>
          <td class="number" data-label="Messages">${Format.number(group.messages())}${dead.isPartial() ? "+" : ""}</td>
          <td data-label="Latest">@template.part.time(time = group.lastDiedAt(), now = now)</td>
          @if(!frame.readOnly())
            <td class="last">
              @template.part.groupActions(search = search, matches = new Matches(group.messages(), !dead.isPartial()), now = now)
            </td>
          @endif
        </tr>
      @endfor
    </tbody>
  </table>
</div>
<p class="note">
  @if(dead.isPartial())
    Only the newest ${Format.number(dead.grouped())} of ${Format.count(dead.queue().count(State.DEAD))} are counted
    here. An action covers the whole group.
  @endif
  @if(shown < dead.groups().size())These are the ${shown} largest of ${Format.number(dead.groups().size())} groups.@endif
  <a href="${Link.messages(queue, State.DEAD)}">List or search them all</a>
</p>
