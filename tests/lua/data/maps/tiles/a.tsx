<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="a" tilewidth="8" tileheight="8" spacing="2" margin="1" tilecount="8" columns="4">
 <image source="a.png" width="40" height="20"/>
 <tile id="4" type="lava">
  <properties>
   <property name="heat" type="int" value="9"/>
  </properties>
 </tile>
 <tile id="7">
  <animation>
   <frame tileid="0" duration="100"/>
   <frame tileid="1" duration="200"/>
   <frame tileid="7" duration="100"/>
  </animation>
 </tile>
</tileset>
