upstream.list_gap: "{1} 失败，该列表可能不完整；工具仍可使用（{2}）"
