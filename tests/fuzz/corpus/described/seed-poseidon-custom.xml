<?xml version="1.0" encoding="UTF-8"?>
<!-- Six nodes on a one-way ring, with a slow short cut each way across the middle. -->
<platform width="3" height="2">
  <topology type="custom" routerDepth="2">
    <link source="(0,0)" sink="(1,0)"/>
    <link source="(1,0)" sink="(2,0)"/>
    <link source="(2,0)" sink="(2,1)"/>
    <link source="(2,1)" sink="(1,1)"/>
    <link source="(1,1)" sink="(0,1)"/>
    <link source="(0,1)" sink="(0,0)"/>
    <link source="(1,0)" sink="(1,1)" depth="3"/>
    <link source="(1,1)" sink="(1,0)" depth="3"/>
  </topology>
</platform>
<communication type="custom" phits="3" reconfig="(0,0)">
  <channel from="(0,0)" to="(2,0)" bandwidth="2"/>
  <channel from="(2,0)" to="(1,1)" bandwidth="3"/>
  <channel from="(1,1)" to="(2,0)" phits="1"/>
  <channel from="(1,1)" to="(0,0)" bandwidth="2"/>
</communication>
