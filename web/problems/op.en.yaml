# A program is told the regular expression for a name; a person in the console gets words.
op.name_rule: "should be up to {1} of the letters A to Z, digits and _ . -"
op.name_rule_with_start: "should be up to {1} of the letters A to Z, digits and _ . -, and not start with . or -"
