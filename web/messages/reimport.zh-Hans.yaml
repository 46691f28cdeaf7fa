import.existing.add: 另外添加
import.existing.replace: 替换它
import.namesake: 这里可能已有它的另一个版本
