op.too_many_values: 包含的值超过了 {1} 个的上限；请分批发送
