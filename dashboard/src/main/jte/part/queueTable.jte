@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Overview overview
<div id="queues" class="card" data-holds-focus>
  <table class="queues">
    <thead>
      <tr>
        <th>Queue</th>
        <th>Status</th>
        @for(State state : State.counted())<th class="number">${state.title()}</th>@endfor
        <th class="number">Oldest</th>
        <th class="number">In</th>
        <th class="number">Out</th>
        <th>Backlog</th>
      </tr>
    </thead>
    <tbody>
      @for(Queue queue : overview.queues())
        !{History history = overview.recent().getOrDefault(queue.name(), History.NONE);}
        !{Health health = Health.of(queue, history, overview.findings());}
        !{Sparkline spark = Sparkline.of(history);}
        <tr id="${Format.id(queue.name())}">
          <th scope="row"><a href="${Link.queue(queue.name())}">${queue.name()}</a></th>
          <td class="status">
            <span class="badge ${health.tone()}">${health.label()}</span>
            @if(!health.detail().isEmpty())<small>${health.detail()}</small>@endif
          </td>
          @for(State state : State.counted())
            <td class="number" data-label="${state.title()}">@template.part.count(queue = queue, state = state)</td>
          @endfor
          <td class="number" data-label="Oldest">${Format.oldest(queue)}</td>
          <td class="number" data-label="In">${Format.rate(history, History.Rates::in)}</td>
          <td class="number" data-label="Out">${Format.rate(history, History.Rates::out)}</td>
          <td class="spark ${health.tone()}">
            @if(!spark.line().isEmpty())
              <svg viewBox="0 0 100 30" preserveAspectRatio="none" role="img">
                <title>Up to ${Format.number(spark.peak())} in the last 10 minutes</title>
                <polygon points="0,30 ${spark.line()} 100,30"></polygon>
                <polyline points="${spark.line()}"></polyline>
              </svg>
            @endif
          </td>
        </tr>
      @endfor
    </tbody>
  </table>
</div>
