console.replay_masked: "参数中仍有日志遮盖的值 ********；请输入真实的值"
op.tool_error: "工具报告了错误：{1}"
op.tool_error_unexplained: "工具报告了错误，但没有说明原因"
op.reason_private: "原因只告知了发起调用的人"
