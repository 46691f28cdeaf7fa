agent.already_replaced: 记忆 {1} 已被 {2} 取代，请改为取代后者
agent.replaces_shared: "指向一条共享记忆，因此新记忆也必须共享：请加上 shared: true"
