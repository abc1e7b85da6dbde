@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Frame frame
@param Worker.All all
@param java.time.Instant now
@template.part.layout(frame = frame, title = "Workers", section = "Workers", content = @`
  <div class="heading"><h1>Workers</h1></div>
  @for(Worker worker : all.workers())
    !{int shown = Math.min(20, worker.leases().size());}
    <section id="${Format.id(worker.holder())}">
      <h2>
        <bdi>${worker.holder()}</bdi>
        <span class="badge ${shown == 0 ? "quiet" : "good"}">${shown == 0 ? "Idle" : "Running " + Format.number(worker.held())}</span>
      </h2>
      <ul class="chips">
        @for(var plan : worker.plans())
          <li>
            @for(String queue : plan.queues())<a href="${Link.queue(queue)}">${queue}</a> @endfor
            <small>${Format.plural(plan.concurrency(), "slot")}</small>
          </li>
        @endfor
      </ul>
      @if(shown > 0)
        <div class="card" data-holds-focus>
          <table class="leases">
            <thead><tr><th>Message</th><th>Queue</th><th class="number">Attempt</th><th class="number">Running for</th></tr></thead>
            <tbody>
              @for(var lease : worker.leases().subList(0, shown))
                <tr id="${Format.id(lease.id() + " " + lease.queue())}">
                  <th scope="row">
                    <a href="${Link.message(lease.queue(), lease.id())}">${lease.id()}</a>
                    @if(lease.messages() > 1)<small>and ${Format.number(lease.messages() - 1)} more</small>@endif
                  </th>
                  <td class="name" data-label="Queue"><a href="${Link.messages(lease.queue(), State.LEASED)}">${lease.queue()}</a></td>
                  <td class="number" data-label="Attempt">${lease.attempt()}</td>
                  <td class="number" data-label="Running for">${Format.duration(java.time.Duration.between(lease.claimedAt(), now))}</td>
                </tr>
              @endfor
            </tbody>
          </table>
        </div>
        @if(shown < worker.leases().size())<p class="note">These ${shown} have run the longest.</p>@endif
      @endif
    </section>
  @else
    @template.part.empty(title = "No workers", help = @`
      A Java worker shows here within 10 seconds of its start. A SQL client shows while it holds a message, under the
      name that it gave to <code>receive</code>.
    `)
  @endfor
  @if(!all.complete())
    <p class="note">Only the first ${Format.number(Worker.LEASES_READ_PER_QUEUE)} leases of each queue are counted.</p>
  @endif
`)
