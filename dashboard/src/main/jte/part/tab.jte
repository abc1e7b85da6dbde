@param String href
@param String text
@param String current
<a href="${href}" aria-current="${text.equals(current) ? "page" : null}">${text}</a>
