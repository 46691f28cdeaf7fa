imports.rebound: "已绑定到 {1}"
imports.unreadable: "无法读取：{1}"
