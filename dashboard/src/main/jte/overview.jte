@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@import java.util.List
@param Frame frame
@param List<Queue> queues
@param java.util.Map<String, History> recent
@param List<Finding> findings
@template.part.layout(frame = frame, title = "Queues", section = "Queues", content = @`
  <div class="heading"><h1>Queues</h1></div>
  @if(queues.isEmpty())
    @template.part.empty(title = "No queues yet", help = @`
      Make one with <code>./trunkline create emails</code>, or <code>trunkline.queue("emails", Email.class)</code> in
      Java. It appears here at once.
    `)
  @else
    <div id="totals" class="tiles">
      @for(State state : State.counted())
        !{Count total = queues.stream().map(queue -> queue.count(state)).reduce(Count.ZERO, Count::plus);}
        <div class="tile"><span class="dot ${state.word()}">${state.title()}</span><b>${Format.count(total)}</b></div>
      @endfor
    </div>
    <div id="queues" class="card">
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
          @for(Queue queue : queues)
            !{History history = recent.getOrDefault(queue.name(), History.NONE);}
            !{Health health = Health.of(queue, history);}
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
    @template.part.estimates(queues = queues)
  @endif
  <section id="doctor">
    <h2>Doctor</h2>
    @if(findings.isEmpty())
      <p class="note">Nothing is wrong with the database or its queues.</p>
    @else
      <ul class="card findings">
        @for(Finding finding : findings)
          <li>
            <span class="badge ${finding.isProblem() ? "bad" : "quiet"}">${finding.isProblem() ? "Problem" : "Note"}</span>
            <p>${finding.text()} <small>${finding.advice()}</small></p>
          </li>
        @endfor
      </ul>
    @endif
  </section>
`)
