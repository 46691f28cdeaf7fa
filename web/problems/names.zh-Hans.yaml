model.namespace_dots: "不能是 . 或 .."
registry.key_name_spaces: "应为一行文字，且首尾不能有空格"
