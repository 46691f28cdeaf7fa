secret.command_changed: "程序、参数或工作目录变了，已保存的值不再沿用，请重新输入"
secret.new_host: "Host 变了，即目标地址已改变；请重新输入被遮盖的值"
secret.nothing_stored: "此位置和目标地址没有已保存的值，请重新输入"
secret.piece_not_found: "有片段没有出现在任何参数中"
secret.variable_name: "变量名不能为空，也不能包含 = 或 NUL 字符"
secret.plain_masked: 已作为机密保存；要声明为明文，请重新输入
secret.plain_not_found: 第 {1} 项不是任何请求头、变量或参数的名称，也不是地址或命令参数的片段；被遮盖的片段请重新输入
