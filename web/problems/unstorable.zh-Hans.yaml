imports.unstorable: "无法导入：{1}"
