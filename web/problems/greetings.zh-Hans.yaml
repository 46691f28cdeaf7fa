agent.no_such_greeting: "不能大于 {1}，即角色卡中其他开场白的数量"
