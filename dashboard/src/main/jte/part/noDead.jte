@template.part.empty(title = "No dead letters", help = @`
  A message that runs out of attempts, fails for good or expires comes here, grouped with others by its error.
`)
