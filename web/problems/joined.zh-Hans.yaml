joined.phrases: "{1}；{2}"
