<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="props" tilewidth="48" tileheight="64" tilecount="6" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0">
  <image width="48" height="64" source="../images/tree.png"/>
 </tile>
 <tile id="1">
  <image width="32" height="16" source="../images/bush.png"/>
 </tile>
 <tile id="2" type="lift">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
  <image width="48" height="8" source="../images/lift.png"/>
 </tile>
 <tile id="3" type="flag">
  <properties>
   <property name="sensor" type="bool" value="true"/>
  </properties>
  <image width="24" height="48" source="../images/flag1.png"/>
  <objectgroup draworder="index">
   <object id="1" x="0" y="-64" width="8" height="112"/>
  </objectgroup>
  <animation>
   <frame tileid="3" duration="140"/>
   <frame tileid="4" duration="140"/>
   <frame tileid="5" duration="140"/>
  </animation>
 </tile>
 <tile id="4">
  <image width="24" height="48" source="../images/flag2.png"/>
 </tile>
 <tile id="5">
  <image width="24" height="48" source="../images/flag3.png"/>
 </tile>
</tileset>
