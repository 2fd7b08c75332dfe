// Roles are written in English in KDML. These are the names that the Chinese page shows.
import { chinese } from "./text.js";

const ZH = new Map(
  `AccordingTo 根据 CoEvent 同指事件 ContentProduct 成品内容 EventProcess 事件过程 HostOf 所具属性 LocationFin 终处所
  LocationIni 原处所 LocationThru 通过处所 MaterialOf 所制成品 OfPart 部分 PartOfTouch 触及部件 PartPosition 部件位置
  PatientAttribute 受事属性 PatientPart 部件受事 PatientProduct 成品受事 PatientValue 受事属性值 PersonPro 人称
  PlaceSect 地段 RelateTo 相关 ResultContent 结果内容 ResultEvent 结果事件 ResultIsa 结果类指 ResultWhole 结果整体
  SourceWhole 来源整体 StateFin 终状态 StateIni 原状态 TimeAfter 之后 TimeBefore 之前 TimeFeature 时间特征
  TimeFin 终止时间 TimeIni 起始时间 TimeSect 时段 accompaniment 伴随 adjunct 附加 agent 施事 and 并列 aspect 体貌
  belong 归属 beneficiary 受益者 besides 递进 but 转折 cause 原因 coagent 合作施事 comment 评论 concerning 关于
  concession 让步 condition 条件 content 内容 contrast 参照体 cost 代价 degree 程度 descriptive 描写体 direction 方向
  distance 距离 domain 领域 duration 历时 emphasis 强调 equiv 等同 except 除了 existent 存现体 experiencer 经验者
  frequency 频率 host 宿主 instrument 工具 isa 类指 location 处所 manner 方式 material 材料 means 手段 method 方法
  modifier 修饰 partner 相伴体 patient 受事 possession 占有物 possessor 领有者 purpose 目的 quantity 数量 range 幅度
  relevant 关系主体 restrictive 限定 result 结果 scope 范围 sequence 次序 source 来源 state 状态 succeeding 接续
  target 目标 time 时间 times 动量 whole 整体 will 意愿`
    .match(/\S+ \S+/g)
    .map((pair) => pair.split(" ")),
);

export const chineseRole = (role) => ZH.get(role);
export const roleName = (role) => (chinese && ZH.get(role)) || role;

/** The role that someone means by either of its names. */
export const roleNamed = (name) => [...ZH].find(([, own]) => own === name)?.[0] ?? name;
