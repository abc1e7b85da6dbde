@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Frame frame
@param java.util.List<Subscription> subscriptions
@template.part.layout(frame = frame, title = "Topics", section = "Topics", content = @`
  <div class="heading"><h1>Topics</h1></div>
  @if(subscriptions.isEmpty())
    @template.part.empty(title = "No subscriptions", help = @`
      A message that is published to a topic goes to each queue that subscribes to it. Subscribe with
      <code>queue.subscribe("orders.#")</code> in Java.
    `)
  @else
    <div class="card">
      <table>
        <thead><tr><th>Pattern</th><th>Goes to</th></tr></thead>
        <tbody>
          @for(Subscription subscription : subscriptions)
            <tr id="${Format.id(subscription.pattern())}">
              <th scope="row" class="name"><code>${subscription.pattern()}</code></th>
              <td class="wide">
                <ul class="chips">
                  @for(String queue : subscription.queues())<li><a href="${Link.queue(queue)}">${queue}</a></li>@endfor
                </ul>
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
    <p class="note">In a pattern, <code>*</code> stands for one word of the topic, and <code>#</code> for any number.</p>
  @endif
`)
