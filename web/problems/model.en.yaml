# The same as in the code, but listed so that the reason is given in a person's words too.
model.at_field: "{1} → {2}"
