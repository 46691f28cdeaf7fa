chatmodel.unknown_finish: 接口结束了回复，给出的原因是 {1}
