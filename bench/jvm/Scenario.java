import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Date;
import java.util.Map;
import org.camunda.bpm.engine.ProcessEngine;
import org.camunda.bpm.engine.impl.cfg.StandaloneInMemProcessEngineConfiguration;
import org.camunda.bpm.engine.impl.util.ClockUtil;

/**
 * The mail example's lasting outage on embedded Camunda at its quickest: no history, no optional
 * parts and no worker. Arguments: the model, and for how many seconds to warm up. For each empty
 * line of its input, it then prints the mean of one second.
 */
public class Scenario {
  static final long WAIT = 5 * 60_000;

  public static void main(String[] args) throws Exception {
    var config = new StandaloneInMemProcessEngineConfiguration();
    config.setJdbcUrl("jdbc:h2:mem:bench;DB_CLOSE_DELAY=-1;QUERY_CACHE_SIZE=256");
    config.setHistory("none");
    config.setDbHistoryUsed(false);
    config.setDbIdentityUsed(false);
    config.setCmmnEnabled(false);
    config.setDmnEnabled(false);
    config.setMetricsEnabled(false);
    config.setDbMetricsReporterActivate(false);
    config.setTaskMetricsEnabled(false);
    config.setJobExecutorActivate(false);
    ProcessEngine engine = config.buildProcessEngine();

    Path model = Path.of(args[0]);
    run(engine, model);
    for (int second = 0; second < Integer.parseInt(args[1]); second++) {
      repeatForASecond(engine, model);
    }
    while (System.in.read() == '\n') {
      System.out.println(repeatForASecond(engine, model) + " ns/op");
    }
    Runtime.getRuntime().exit(0);
  }

  static long repeatForASecond(ProcessEngine engine, Path model) throws Exception {
    long start = System.nanoTime(), runs = 0;
    for (; System.nanoTime() - start < 1_000_000_000; runs++) {
      run(engine, model);
    }
    return (System.nanoTime() - start) / runs;
  }

  static void run(ProcessEngine engine, Path model) throws Exception {
    ClockUtil.setCurrentTime(new Date());
    var deployment = engine.getRepositoryService().createDeployment().addString("mail.bpmn", Files.readString(model)).deploy();
    String instance = engine.getRuntimeService().startProcessInstanceByKey("mail").getId();
    var userTask = engine.getTaskService().createTaskQuery().processInstanceId(instance).singleResult();
    engine.getTaskService().complete(userTask.getId(), Map.of("recipient", "ada@example.org", "content", "Hello"));
    engine.getManagementService().executeJob(engine.getManagementService().createJobQuery().singleResult().getId());
    var tasks = engine.getExternalTaskService();
    for (int retries = 3; retries >= 0; retries--) {
      var task = tasks.fetchAndLock(1, "worker").topic("send-mail", 60_000).execute().get(0);
      tasks.handleFailure(task.getId(), "worker", "connection refused", retries, WAIT);
      ClockUtil.setCurrentTime(new Date(ClockUtil.getCurrentTime().getTime() + WAIT));
    }
    if (engine.getRuntimeService().createIncidentQuery().processInstanceId(instance).count() != 1) {
      throw new AssertionError("no incident");
    }
    engine.getRepositoryService().deleteDeployment(deployment.getId(), true);
  }
}
