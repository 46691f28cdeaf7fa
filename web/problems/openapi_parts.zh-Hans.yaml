imports.openapi_part: "已作为 {1} 的一部分读取"
