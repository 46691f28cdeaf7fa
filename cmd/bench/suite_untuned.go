package main

// A shipment, with nested objects, arrays of them, shared definitions and patterns.
const (
	deepSchema = `{"type":"object","additionalProperties":false,"required":["sender","recipient","parcels"],"properties":{
		"sender":{"$ref":"#/$defs/party"},"recipient":{"$ref":"#/$defs/party"},
		"service":{"type":"string","description":"配送方式","enum":["标准快递","次日达","冷链"]},
		"remark":{"anyOf":[{"type":"string","maxLength":200},{"type":"null"}],"description":"给快递员的备注"},
		"parcels":{"type":"array","minItems":1,"items":{"type":"object","required":["weight","items"],"properties":{
			"weight":{"type":"number","description":"重量（千克）","exclusiveMinimum":0},
			"items":{"type":"array","items":{"type":"object","required":["name","count"],"properties":{
				"name":{"type":"string","minLength":1},"count":{"type":"integer","minimum":1},"fragile":{"type":"boolean"}}}}}}}},
		"$defs":{"party":{"type":"object","required":["name","address"],"properties":{
			"name":{"type":"string","description":"姓名或单位"},"account":{"type":"string","pattern":"^[A-Z]{2}[0-9]{8}$"},
			"address":{"type":"object","required":["city","street"],"properties":{
				"province":{"type":"string"},"city":{"type":"string"},"street":{"type":"string","maxLength":120}}}}}}}`
	deepArguments = `{"sender":{"name":"华东仓库","account":"HZ20481024","address":{"province":"浙江省","city":"杭州市",` +
		`"street":"文三路 138 号东部软件园 3 号楼"}},` +
		`"recipient":{"name":"成都门店","account":"CD10240512","address":{"province":"四川省","city":"成都市",` +
		`"street":"天府大道中段 88 号"}},` +
		`"service":"次日达","remark":"易碎品，请轻拿轻放；无人签收时放在前台。","parcels":[` +
		`{"weight":2.4,"items":[{"name":"青瓷茶壶","count":1,"fragile":true},{"name":"龙井茶 250 克","count":4}]},` +
		`{"weight":0.8,"items":[{"name":"丝绸围巾","count":2,"fragile":false}]}]}`
	deepReply = `{"运单号":"HZ2048102400731","状态":"已揽收","预计送达":"明天 18:00 前","路线":["杭州转运中心","成都转运中心","高新区营业点"],"运费":46.5}`
)

// Calls that differ from those of the calls suite, on which the call path was tuned.
func init() {
	suites["untuned"] = func(l *lab) error {
		small := func(name string, g gateway) scenario {
			g.tools = 50
			return scenario{name: name, goal: 3, lowerP99: true, start: l.contest(g, callTool(oldRevision, g.path))}
		}
		slow := small("Backend of 200 ms, 1,000 in flight", gateway{path: "/slow"})
		slow.connections = 1000
		return l.compare(
			small("Deep schema, Chinese arguments", gateway{path: "/deep"}),
			small("Backend over TLS", gateway{path: "/small", secure: true}),
			small("Called over TLS", gateway{path: "/small", servesTLS: true}),
			slow,
			scenario{
				name: "1 MB result", start: l.contest(gateway{tools: 50, path: "/huge"},
					callTool(oldRevision, "/huge")),
			},
		)
	}
}
