<?xml version="1.0" encoding="UTF-8"?>
<!-- A participant that cannot reach another computer: it has shared memory, and UDP sockets that are
     bound to loopback. Our pictures and faces are published through one. A camera driver of your own
     can use this file too, through FASTRTPS_DEFAULT_PROFILES_FILE. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>gaze_dynamics_local_memory</transport_id>
      <type>SHM</type>
      <segment_size>16777216</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>gaze_dynamics_local_udp</transport_id>
      <type>UDPv4</type>
      <interfaceWhiteList>
        <address>127.0.0.1</address>
      </interfaceWhiteList>
      <!-- As many participants as a domain has ports for. -->
      <maxInitialPeersRange>120</maxInitialPeersRange>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="gaze_dynamics_local" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>gaze_dynamics_local_memory</transport_id>
        <transport_id>gaze_dynamics_local_udp</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
      <builtin>
        <!-- Stock processes listen to the group; those with the range LOCALHOST only to their port. -->
        <initialPeersList>
          <locator>
            <udpv4>
              <address>239.255.0.1</address>
            </udpv4>
          </locator>
          <locator>
            <udpv4>
              <address>127.0.0.1</address>
            </udpv4>
          </locator>
        </initialPeersList>
      </builtin>
    </rtps>
  </participant>
</profiles>
