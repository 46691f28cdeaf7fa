catalog.url_single_braces: "{1} 的地址中，单层花括号里的 {2} 会原样发送；参数需要用双花括号"
