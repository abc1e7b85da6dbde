@import dev.trunkline.dashboard.internal.data.*
@import dev.trunkline.dashboard.internal.view.*
@param Queue queue
@param State state
!{Count count = queue.count(state);}
<a href="${Link.count(queue.name(), state)}" class="${count.value() == 0 ? "zero" : "some " + state.word()}"
   title="${count.estimated() ? "An estimate" : null}">${Format.count(count)}</a>
