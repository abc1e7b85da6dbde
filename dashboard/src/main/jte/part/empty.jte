@param String title
@param gg.jte.Content help
<div class="card empty">
  <h2>${title}</h2>
  <p>${help}</p>
</div>
