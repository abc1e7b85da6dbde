@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Frame frame
@param java.util.List<Schedule> schedules
@param java.time.Instant now
@template.part.layout(frame = frame, title = "Schedules", section = "Schedules", content = @`
  <div class="heading"><h1>Schedules</h1></div>
  @if(schedules.isEmpty())
    @template.part.empty(title = "No schedules", help = @`
      A schedule sends a message at the times of a cron expression, or at an interval. Declare one with
      <code>trunkline.schedule(…)</code> in Java.
    `)
  @else
    <div class="card">
      <table class="schedules">
        <thead><tr><th>Schedule</th><th>Body</th><th>Queue</th><th>When</th><th>Next run</th><th>Last run</th></tr></thead>
        <tbody>
          @for(Schedule schedule : schedules)
            <tr id="${Format.id(schedule.name())}">
              <th scope="row" class="name">${schedule.name()}</th>
              <td class="wide clipped"><code>${schedule.preview()}</code></td>
              <td class="name" data-label="Queue"><a href="${Link.queue(schedule.queue())}">${schedule.queue()}</a></td>
              <td data-label="When">
                @if(schedule.cron() == null)
                  Every ${Format.exact(schedule.every())}
                @else
                  <code>${schedule.cron()}</code> <small>${schedule.zone()}</small>
                @endif
              </td>
              <td data-label="Next run">
                @template.part.time(time = schedule.nextAt(), now = now)
                @if(schedule.nextAt().isBefore(now.minusSeconds(30)))<span class="badge bad">Overdue</span>@endif
                <small>${Format.utc(schedule.nextAt())}</small>
              </td>
              <td data-label="Last run">
                @if(schedule.lastAt() == null)Never@else@template.part.time(time = schedule.lastAt(), now = now)@endif
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  @endif
`)
